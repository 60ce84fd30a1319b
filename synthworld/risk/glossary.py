"""Risk's metrics and mistakes in plain words."""

from synthworld.core.glossary import Glossary

GLOSSARY = Glossary(
    meanings={
        "band_accuracy": "The share of people who were put in the right risk band.",
        "macro_f1": "How well each band was told from the others, averaged over the bands.",
        "mean_band_distance": "By how many bands an answer is off, on average.",
        "mean_absolute_error": "By how many points out of 100 a score is off, on average.",
        "brier": "The mean squared error of the bands' probabilities, from 0 to 2.",
    },
    mistakes={
        "misband": "Put a person in the wrong risk band",
        "wrong_score": "Gave the right band, but the wrong score",
        "wrong_likeliest_band": "Gave the highest probability to a wrong band",
    },
    labels={"brier": "Brier score", "too_high": "rated too high", "too_low": "rated too low"},
)
