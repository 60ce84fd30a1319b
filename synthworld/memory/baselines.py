"""Our own stores, against which a score can be read."""

from synthworld.memory.questions import QUESTIONS
from synthworld.memory.records import Who
from synthworld.memory.store import Store


class _ByUserName(Store):
    """Files notes under the user's id in small letters, and nothing else."""

    def place(self, who: Who) -> Who:
        return Who("", who.user.strip().lower(), "")


by_user_name = QUESTIONS.baseline(_ByUserName)
reference = QUESTIONS.baseline(Store)
