"""Which file is which, known without loading any library that reads them."""

PICTURES = frozenset(
    {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".tif", ".tiff", ".bmp", ".gif", ".heic", ".heif"}
    | {".avif", ".pgm", ".ppm"}
)
VIDEOS = frozenset({".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".wmv"})
CASCADES = frozenset({".xml"})
VECTORS = frozenset({".vec"})
ARRAYS = frozenset({".npy"})
TABLES = frozenset(
    {".csv", ".tsv", ".txt", ".tab", ".dat", ".data", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet"}
    | {".arff"}
)
TEXTS = frozenset({".txt", ".text", ".md", ".rst", ".tex", ".srt"})
TOKENIZERS = frozenset({".json"})
RECIPE = ".recipe"
