"""GPT-2's spelling of bytes: each is a printable letter, so that a token is a JSON string."""

from itertools import count

_AS_THEMSELVES = {*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)}
_spare = count(0x100)

LETTERS = "".join(chr(byte if byte in _AS_THEMSELVES else next(_spare)) for byte in range(256))
GPT2_WORD = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
