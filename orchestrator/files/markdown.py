"""Text inside Markdown."""

import re


def fenced(text: str, language: str = "") -> str:
    fence = "`" + max(["``", *re.findall("`++", text)], key=len)
    lines = text.removesuffix("\n")
    return f"{fence}{language}\n{lines}\n{fence}"
