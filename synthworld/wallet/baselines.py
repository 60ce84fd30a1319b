"""Our own verifiers and wallets, against which a score can be read."""

from synthworld.wallet.faults.verifiers import lacking
from synthworld.wallet.faults.wallets import SendsEveryDisclosure
from synthworld.wallet.questions import DISCLOSING, VERIFYING
from synthworld.wallet.truth.holder import Wallet
from synthworld.wallet.truth.rules import CHECKS
from synthworld.wallet.truth.verifier import Verifier

signature_only = VERIFYING.baseline(lacking(*(r for r in CHECKS if not r.startswith("issuer."))))
verifier = VERIFYING.baseline(Verifier)
shows_everything = DISCLOSING.baseline(SendsEveryDisclosure)
wallet = DISCLOSING.baseline(Wallet)
