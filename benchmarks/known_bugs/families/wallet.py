"""SD-JWT libraries. Each row has rules that the description of its fix names."""

from benchmarks.known_bugs.bug import Bug, Setup
from examples.wallet.libraries import node

INSTALL = "bash", ".ci/install-wallet.sh", "node-0.19.0"
_OLD = Setup("`@sd-jwt/sd-jwt-vc` 0.19.0", "sd-jwt-vc", node("node-0.19.0"))
_NEW = Setup("`@sd-jwt/sd-jwt-vc` 0.22.0", "sd-jwt-vc", node())


def _bug(text: str, pull: int, *rules: str) -> Bug:
    report = f"https://github.com/openwallet-foundation/sd-jwt-js/pull/{pull}"
    return Bug(text, report, "false_allow_rate", _OLD, _NEW, rules)


BUGS = (
    _bug(
        "Malformed disclosures and digests are accepted",
        389,
        *("disclosure.shape", "disclosure.strings", "disclosure.reserved", "disclosure.collision"),
        *("disclosure.once", "digest.list", "digest.placeholder", "digest.top-level"),
    ),
    _bug(
        "Times are checked before disclosure, and loosely",
        389,
        *("time.disclosed", "time.numeric", "time.boundary"),
    ),
    _bug("Key binding's audience and age go unchecked", 389, "binding.audience", "binding.age"),
    _bug(
        "A bare JWT, `alg: none` and a truncated hash are accepted",
        389,
        *("format.compact", "issuer.algorithm", "digest.algorithm"),
    ),
    _bug("A tampered disclosure is not refused", 380, "disclosure.referenced", "disclosure.json"),
)
