"""The encodings that a form offers."""

from engine.core.messages import msg

_SCRIPTS = {
    "utf-8": msg("Unicode"),
    "utf-16": msg("Unicode"),
    "cp1252": msg("Western"),
    "cp850": msg("Western, DOS"),
    "mac_roman": msg("Western, Mac"),
    "cp1250": msg("Central European"),
    "iso8859-2": msg("Central European"),
    "cp1251": msg("Cyrillic"),
    "koi8-r": msg("Cyrillic"),
    "cp866": msg("Cyrillic, DOS"),
    "cp1253": msg("Greek"),
    "cp1254": msg("Turkish"),
    "cp1255": msg("Hebrew"),
    "cp1256": msg("Arabic"),
    "cp1257": msg("Baltic"),
    "cp874": msg("Thai"),
    "gb18030": msg("Chinese, simplified"),
    "big5": msg("Chinese, traditional"),
    "cp932": msg("Japanese"),
    "euc_jp": msg("Japanese"),
    "cp949": msg("Korean"),
}
ENCODINGS = {
    code: msg("{script} ({code})", script=script, code=code) for code, script in _SCRIPTS.items()
}
