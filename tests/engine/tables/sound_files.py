"""One small table in every format, and workbooks with a part rewritten."""

import io
import zipfile
from datetime import date

import polars as pl
import xlsxwriter
import xlwt

ROWS = [["town", "day", "sales", "code"]] + [
    [town, date(2026, 5, 9 + at), 1000 + 12.5 * at * at, f"0{at}7"]
    for at, town in enumerate(["York", "Bath", "Zürich", "York", "Hull", "Bath", "York", "Ely"])
]
CSV = (
    'Sales in May\n\ntown;day;sales;share;code\nYork;09.05.2026;"€1.000,50";12%;007\n'
    + "".join(f'"Zürich; HB";1{at}.05.2026;€{at}12,25;{at}%;0{at}1\n' for at in range(8))
    + "Hull;NA;x;;011\nTotal;;€4.698,50;;\nSource: the tills\n"
).encode()
PASTED = "\n".join("\t".join(map(str, row)) for row in ROWS).encode("utf-8-sig")
ARFF = b"""% A comment
@relation test
@attribute 'the size' REAL
@attribute grade {1, 2}
@attribute day date "yyyy-MM-dd"
@data
1.234, 2, 2020-04-03
?,1,? % another
{0 5, 2 2020-04-05}
"""


def xlsx(rows=ROWS):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"default_date_format": "dd/mm/yyyy"}) as book:
        sheet = book.add_worksheet("Data")
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row)
        sheet.write_formula(3, 2, "=1/0", None, "#DIV/0!")
    return stream.getvalue()


def xls():
    book, stream = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Data", cell_overwrite_ok=True)
    for at, row in enumerate(ROWS):
        for place, cell in enumerate(row):
            sheet.write(at, place, cell)
    sheet.row(3).set_cell_error(2, "#DIV/0!")
    book.save(stream)
    return stream.getvalue()


def ods_row(cells, times=1):
    return f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'


def ods_cell(value, times=1):
    kind = f'"float" office:value="{value}"' if isinstance(value, float) else '"string"'
    return (
        f'<table:table-cell table:number-columns-repeated="{times}" office:value-type={kind}>'
        f"<text:p>{value}</text:p></table:table-cell>"
    )


def ods(rows=None):
    """`rows` is XML."""
    cells = [*ROWS, ["Rye", "", "#DIV/0!"]]
    rows = rows or "".join(ods_row("".join(map(ods_cell, row))) for row in cells)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "calcext")
    )
    table = f'<table:table table:name="S">{rows}</table:table>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:body {spaces}>{table}</office:body>",
        }
    )


def parquet(compression="zstd"):
    stream = io.BytesIO()
    frame = pl.DataFrame(ROWS[1:], ROWS[0], orient="row")
    frame.with_columns(pair=pl.concat_list("sales", "sales")).write_parquet(
        stream, compression=compression
    )
    return stream.getvalue()


def zipped(parts):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return stream.getvalue()


def parts_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
