"""The language of the window: Stepglass's own words, Qt's, and the way dates are written."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from engine.core.language import NAMES, first_known, named_by_environment, speak
from engine.core.messages import Message, msg

CHOICES: dict[str, Message] = {
    "system": msg("Like the system"),
    **{code: msg("{name}", name=name) for code, name in NAMES.items()},
}

_ASKED_AT_LAUNCH = named_by_environment()  # `speak` overwrites it


def language_for(choice: str) -> str:
    """An unknown choice counts as "system"."""
    return first_known([choice, *(_ASKED_AT_LAUNCH or QLocale.system().uiLanguages())])


def apply_language(choice: str) -> None:
    """Widgets that exist keep their words."""
    code = language_for(choice)
    speak(code)
    QLocale.setDefault(QLocale(code))
    _translate_qt(code)


def _translate_qt(code: str) -> None:
    """Its file dialogs, context menus and names of keys."""
    application = QCoreApplication.instance()
    assert application is not None
    translator = application.findChild(QTranslator, "qtbase") or QTranslator(application)
    translator.setObjectName("qtbase")
    application.removeTranslator(translator)
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if code != "en" and translator.load(f"qtbase_{code}", folder):
        application.installTranslator(translator)
