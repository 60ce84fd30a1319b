"""Identifiers that can belong to nobody, yet look real to a detector.

Each is unique in its world and drawn at random. Towns never collide, because each takes only the
numbers that leave its index when divided by the number of towns.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from zlib import crc32

from synthworld.core.draws import Draws
from synthworld.worlds.population.towns import Town

MAIL_DOMAINS = (
    "example.com",
    "example.net",
    "example.org",
    "mail.example.com",
    "post.example.org",
    "inbox.example.net",
    "webmail.example.com",
    "letters.example.org",
)
ALIAS_DOMAIN = "relay.example.net"
PROFILES = "https://social.example.com/"

_AREA_CODES = """
201 202 203 204 205 206 207 208 209 210 212 213 214 215 216 217 218 219 224 225 228 229 231 234 239
240 248 250 251 252 253 254 256 260 262 267 269 270 276 281 301 302 303 304 305 306 307 308 309 310
312 313 314 315 316 317 318 319 320 321 323 325 330 334 336 337 339 347 351 352 360 361 386 401 402
403 404 405 406 407 408 409 410 412 413 414 415 416 417 418 419 423 425 430 432 434 435 440 443 450
469 478 479 480 484 501 502 503 504 505 506 507 508 509 510 512 513 514 515 516 517 518 519 520 530
540 541 551 559 561 562 563 567 570 571 573 574 580 585 586 601 602 603 604 605 606 607 608 609 610
612 613 614 615 616 617 618 619 620 623 626 630 631 636 641 646 647 650 651 660 661 662 678 682 701
702 703 704 705 706 707 708 709 712 713 714 715 716 717 718 719 720 724 727 731 732 734 740 754 757
760 763 765 770 772 773 774 775 778 780 781 785 786 801 802 803 804 805 806 807 808 810 812 813 814
815 816 817 818 819 828 830 831 832 843 845 847 848 850 856 857 858 859 860 862 863 864 865 867 870
901 902 903 904 905 906 907 908 909 910 912 913 914 915 916 917 918 919 920 925 928 931 936 937 940
941 947 949 951 952 954 956 970 971 972 973 978 979 980 985 989
"""
PHONE_RANGES = (
    *((f"+1-{code}-555-01", 2) for code in _AREA_CODES.split()),
    ("+44-20-7946-0", 3),
    ("+44-113-496-0", 3),
    ("+49-30-23125", 3),
    ("+33-1-99-00-", 4),
    *((f"+61-{area}-{block}-", 4) for block in (5550, 7010) for area in (2, 3, 7, 8)),
)
"""Each reserved range as its fixed start and its number of free digits."""

PHONE_CAPACITY: int = sum(10**digits for _, digits in PHONE_RANGES)
_NEAR_PHONES = 42_000
"""A small world keeps to about the ranges before Australia's, which would outnumber the rest."""

_AREAS_AND_GROUPS = [f"{area}-{group}-" for area in range(900, 1000) for group in range(40, 49)]
_NATIONAL_IDS = len(_AREAS_AND_GROUPS) * 9999
_SEPARATORS = (".", "_", "", ".", "-", "")


@cache
def _hundreds() -> list[str]:
    """The start of each run of 100 numbers."""
    return [
        start + str(10 ** (digits - 2) + run)[1:]
        for start, digits in PHONE_RANGES
        for run in range(10 ** (digits - 2))
    ]


def phone(index: int) -> str:
    return f"{_hundreds()[index // 100]}{index % 100:02}"


def any_phone(draws: Draws) -> str:
    return phone(draws.below(_NEAR_PHONES))


def phones(town: Town, draws: Draws, wanted: int) -> list[str]:
    """As many of the `wanted` numbers as the town's share of the reserved ranges holds."""
    share = range(
        town.index, min(PHONE_CAPACITY, max(_NEAR_PHONES, 2 * town.population)), town.count
    )
    if len(share) < 4 * wanted:
        return list(map(phone, draws.sample(share, min(wanted, len(share)))))
    return list(map(phone, _distinct(draws, share, wanted)))


def national_ids(town: Town, draws: Draws) -> list[str]:
    """Area 900 to 999 is never a social security number, nor group 40 to 48 a taxpayer's id."""
    share = range(town.index, _NATIONAL_IDS, town.count)
    return list(map(_national_id, _distinct(draws, share, len(town.numbers))))


def _national_id(index: int) -> str:
    serial, start = divmod(index, len(_AREAS_AND_GROUPS))
    return _AREAS_AND_GROUPS[start] + str(serial + 1).zfill(4)


def _distinct(draws: Draws, share: range, wanted: int) -> Iterator[int]:
    """Unlike `Draws.sample`, this does not list a share of millions."""
    found: dict[int, None] = {}
    word, size = draws.word, len(share)
    while len(found) < wanted:
        found |= dict.fromkeys([word() % size for _ in range(wanted - len(found))])
    return map(share.__getitem__, found)


def handles(town: Town, draws: Draws, names: Sequence[tuple[str, str]]) -> list[str]:
    """A handle such as `amy.cox` or `acox84` for each given and family name."""
    word, index, count = draws.word, town.index, town.count
    taken: dict[str, None] = {}
    for given, family in names:
        bits = word()
        stem = f"{given if bits & 3 else given[0]}{_SEPARATORS[(bits >> 2) % 6]}{family}"
        number = (crc32(stem.encode()) + index) % count
        if bits >> 31:
            number += (bits >> 8) % 99 * count
        handle = f"{stem}{number}" if number else stem
        while handle in taken:
            number += count * (1 + word() % 99)
            handle = stem + str(number)
        taken[handle] = None
    return list(taken)
