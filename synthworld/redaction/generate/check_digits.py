"""Each function completes an identifier with its check digits."""

from collections.abc import Callable


def _cross_sum(digits: str, weights: tuple[int, int]) -> int:
    return sum(sum(divmod(int(digit) * weights[at % 2], 10)) for at, digit in enumerate(digits))


def luhn(digits: str) -> str:
    """Payment cards and IMEIs."""
    return f"{digits}{-_cross_sum(digits[::-1], (2, 1)) % 10}"


def iban(text: str) -> str:
    """From a country code and a national account number."""
    country, account = text[:2], text[2:]
    number = int("".join([str(int(each, 36)) for each in f"{account}{country}00"]))
    return f"{country}{98 - number % 97:02}{account}"


def rib(digits: str) -> str:
    """A French bank, branch and account."""
    return f"{digits}{97 - int(digits) * 100 % 97:02}"


def ccc(digits: str) -> str:
    """A Spanish bank, branch and account. The two check digits go before the account."""

    def check(ten: str) -> int:
        rest = sum(int(digit) * 2**at for at, digit in enumerate(ten)) % 11
        return rest if rest < 2 else 11 - rest

    office, account = digits[:8], digits[8:]
    return f"{office}{check('00' + office)}{check(account)}{account}"


def nhs(digits: str) -> str:
    """An NHS number. Some starts have no check digit, and give way to a neighbour."""
    check = -sum(int(digit) * (10 - at) for at, digit in enumerate(digits)) % 11
    if check == 10:
        return nhs(f"{digits[:-1]}{int(digits[-1]) ^ 1}")
    return f"{digits[:3]} {digits[3:6]} {digits[6:]}{check}"


def idnr(digits: str) -> str:
    """A German tax id, by ISO 7064 MOD 11,10."""
    carry = 10
    for digit in digits:
        carry = ((int(digit) + carry) % 10 or 10) * 2 % 11
    return f"{digits}{(11 - carry) % 10}"


def kvnr(text: str) -> str:
    """A German health insurance number, which starts with a letter."""
    digits = f"{ord(text[0]) - ord('A') + 1:02}{text[1:]}"
    return f"{text}{_cross_sum(digits, (1, 2)) % 10}"


def dni(digits: str) -> str:
    """A Spanish identity or tax number."""
    return digits + "TRWAGMYFPDXBNJZSQVHLCKE"[int(digits) % 23]


def nir(text: str) -> str:
    """A French social security number, with spaces."""
    return f"{text} {97 - int(text.replace(' ', '')) % 97:02}"


CHECK_DIGITS: dict[str, Callable[[str], str]] = {
    each.__name__: each for each in (luhn, iban, rib, ccc, nhs, idnr, kvnr, dni, nir)
}
