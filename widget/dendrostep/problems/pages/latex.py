"""Pages as one LaTeX file, which needs only standard packages."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import starmap

import numpy as np

from dendrostep.problems.pages.blocks import Beside, Block, Figure, Flow, Page, Paragraph, Table
from dendrostep.scene.pens import FONTS, PENS
from dendrostep.scene.picture import Picture
from dendrostep.wording import printable

FIRST_LINE = "% Written by dendrostep. Compile with pdflatex, or with lualatex for any script.\n"
PAGE_LETTERS = 70
SYMBOLS = {
    **{symbol: f"\\{symbol}" for symbol in "#$%&_{}"},
    # Braces keep these from forming a ligature, or from being read as a command's option.
    **{symbol: f"{{{symbol}}}" for symbol in "[]*-<>"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
    "'": r"{}'",
    '"': r"\textquotedbl{}",
    "√": r"$\surd$",
    "Δ": r"$\Delta$",
    "×": r"$\times$",
    "−": "$-$",
    "≈": r"$\approx$",
    "²": "$^2$",
    "·": r"$\cdot$",
    "•": r"$\bullet$",
    "…": r"\ldots{}",
}
# Whichever of these are installed supply the letters that Latin Modern lacks.
SPARE_FONTS = (
    "DejaVu Sans",
    "Noto Sans CJK SC",
    "Noto Sans Thai",
    "Noto Sans Devanagari",
    "Arial Unicode MS",
    "Microsoft YaHei",
    "Malgun Gothic",
    "FandolSong",
)
PREAMBLE = r"""\documentclass[10pt]{article}
\usepackage[a4paper,hmargin=18mm,top=16mm,bottom=30mm]{geometry} % fits Letter too
\usepackage{iftex,array,graphicx,xcolor,colortbl,tikz}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \usepackage{lmodern}
\else
  \usepackage{fontspec}
\fi
\pagestyle{empty}
\setlength{\parindent}{0pt}
\setlength{\parskip}{4pt}
\setlength{\fboxsep}{1.5pt}
\renewcommand{\arraystretch}{1.2}
\raggedright
\newsavebox{\held}
\newcommand{\heading}[1]{\par\addvspace{8pt}\pagebreak[2]\hrule\nopagebreak\textbf{\strut#1}\par\nopagebreak}
\newcommand{\fitted}[1]{\sbox{\held}{#1}%
  \ifdim\wd\held>\linewidth\resizebox{\linewidth}{!}{\usebox{\held}}\else\usebox{\held}\fi}
\newcommand{\hung}[1]{\raisebox{\dimexpr\ht\strutbox-\height}{#1}}
\newcommand{\beside}[2]{\sbox{\held}{#1}%
  \ifdim\wd\held>.55\linewidth\fitted{#1}\par#2\else
    \edef\rest{\the\dimexpr\linewidth-\wd\held-8mm}\hung{\usebox{\held}}\hfill
    \begin{minipage}[t]{\rest}\raggedright\setlength{\parskip}{4pt}#2\end{minipage}\fi\par}
\newcommand{\best}[1]{{\setlength{\fboxrule}{1pt}\fbox{\textbf{#1}}}}
\newcommand{\tied}[1]{\fbox{#1}}
\newcommand{\shaded}{\cellcolor{black!10}}
"""


def latex_file(pages: Iterable[Page]) -> str:
    body = "\n\\clearpage\n".join(map(_latex_page, pages))
    document = f"\\begin{{document}}\n{body}\n\\end{{document}}\n"
    return FIRST_LINE + PREAMBLE + _foreign_letters(body) + document


def latex_text(words: str) -> str:
    """Text that stays text."""
    words = unicodedata.normalize("NFC", " ".join(printable(words).split()))
    words = re.sub(r"(?<![\w-])-(?=\d)", "−", words)
    return "".join(SYMBOLS.get(letter, letter) for letter in words).replace(",,", ",{},")


def _foreign_letters(body: str) -> str:
    """pdflatex gets a stand-in for each letter that it lacks, and lualatex gets more fonts."""
    letters = sorted({letter for letter in body if not letter.isascii()})
    if not letters:
        return ""
    lines = [r"\ifPDFTeX"]
    for letter in letters:
        base = unicodedata.normalize("NFD", letter)[0]
        stand_in = base if base.isascii() and base.isalpha() else f"{{[}}U+{ord(letter):04X}{{]}}"
        lines.append(
            rf"\ifcsname u8:\detokenize{{{letter}}}\endcsname\else"
            rf"\DeclareUnicodeCharacter{{{ord(letter):04X}}}{{{stand_in}}}\fi"
        )
    lines += [r"\fi", r"\ifLuaTeX", r"\def\spare{}"]
    # Or each font that is missing would start a search of the whole disk.
    lines.append(r"\directlua{config.luaotfload.db.update_live = false}")
    lines += [
        rf'\IfFontExistsTF{{{font}}}{{\edef\spare{{\spare"{font}:mode=node;",}}}}{{}}'
        for font in SPARE_FONTS
    ]
    lines += [
        r'\directlua{luaotfload.add_fallback("spare", {\spare})}',
        r"\setmainfont{Latin Modern Roman}[RawFeature={fallback=spare}]",
        "\\fi\n",
    ]
    return "\n".join(lines)


def _latex_page(page: Page) -> str:
    lines = [
        rf"{{\LARGE\bfseries {latex_text(page.title)}\par}}",
        rf"{{\large {latex_text(page.subtitle)}\par}}",
    ]
    lines += [r"\bigskip{\large Name: \rule{110mm}{.4pt}\par}"] * page.has_name_line
    for heading, blocks in page.sections:
        lines.append(rf"\heading{{{latex_text(heading)}}}" if heading else r"\medskip")
        lines += map(_latex_block, blocks)
    return "\n".join(lines)


def _latex_block(block: Block) -> str:
    match block:
        case Paragraph(words, style):
            setting = {"": "", "note": r"\small ", "sum": r"\small\parskip=1pt\leftskip=4mm "}
            return rf"{{{setting[style]}{latex_text(words)}\par}}"
        case Table() | Figure():
            return rf"\hung{{\fitted{{{_latex_box(block)}}}}}\par"
        case Beside(left, right):
            rest = "\n".join(map(_latex_block, right))
            return f"\\beside{{{_latex_box(left)}}}{{%\n{rest}}}"
        case Flow(blocks):
            boxes = "\\hspace{5mm}\n".join(rf"\hung{{\fitted{{{_latex_box(b)}}}}}" for b in blocks)
            return rf"{{\small\lineskip=8pt {boxes}\par}}"


def _latex_box(block: Table | Figure) -> str:
    return _tabular(block) if isinstance(block, Table) else _tikz(block.picture)


def _tabular(table: Table) -> str:
    count, is_blank = len(table.columns) - 1, table.style == "blank"
    width = rf"\dimexpr(\linewidth-26mm)/{count}-2\tabcolsep-1pt\relax"
    shape = {
        "numbers": "r|" + "r" * count,
        "steps": "r|" + "l" * count,
        "blank": r">{\raggedleft}p{21mm}|" + f"p{{{width}}}|" * count,
    }[table.style]
    if table.style == "steps" and table.widest_cell > 30:
        shape = "r|" + r">{\raggedright}p{60mm}" * (count - 1) + "r"
    names = [rf"\textbf{{{latex_text(column)}}}" for column in table.columns]
    is_crowded = sum(max(len(name), table.widest_cell) + 2 for name in table.columns) > PAGE_LETTERS
    if table.style == "numbers" and is_crowded and max(map(len, table.columns)) > table.widest_cell:
        names = [rf"\rotatebox{{90}}{{{name}}}" for name in names]
    lines = [" & ".join(names) + r" \\ \hline"]
    if table.caption:
        lines.insert(0, rf"\multicolumn{{{count + 1}}}{{l}}{{{latex_text(table.caption)}}} \\")
    for row in table.rows:
        room = r"\rule[-2.5mm]{0pt}{7.5mm}" * is_blank
        cells = [*starmap(_latex_cell, row.cells), *[""] * (count - len(row.cells))]
        heading = r"\hline" * row.has_rule_above + rf"{room}\textbf{{{latex_text(row.heading)}}}"
        lines.append(" & ".join([heading, *cells]) + r" \\" + r" \hline" * is_blank)
    return "\n".join([rf"\begin{{tabular}}{{{shape}}}", *lines, r"\end{tabular}"])


def _latex_cell(words: str, border: str, is_shaded: bool) -> str:
    words = latex_text(words)
    return r"\shaded " * is_shaded + (rf"\{border}{{{words}}}" if border else words)


def _tikz(picture: Picture) -> str:
    """Lines and text, in black. A pixel is three quarters of a point, as in a browser."""
    lines = [r"\begin{tikzpicture}[x=.75pt, y=-.75pt, inner sep=0pt, line cap=rect]"]
    lines.append(rf"\useasboundingbox (0,0) rectangle ({picture.width:g},{picture.height:g});")
    for name, xy in picture.strokes:
        pen, points = PENS[name], (" " if np.isnan(x) else f"({x:.1f},{y:.1f})" for x, y in xy)
        look = f"line width={0.75 * pen.width:.2f}pt, black!{100 * pen.stroke_opacity:.0f}"
        lines.append(rf"\draw[{look}] {''.join(points).replace(')(', ')--(')};")
    for name, x, y, words, *_ in picture.texts:
        font = FONTS[name]
        anchor = {"start": "mid west", "middle": "mid", "end": "mid east"}[font.align]
        size = rf"\fontsize{{{0.75 * font.size}}}{{0}}\selectfont" + r"\bfseries" * font.bold
        look = f"anchor={anchor}, rotate={font.angle:g}, font={size}"
        lines.append(rf"\node[{look}] at ({x:.1f},{y:.1f}) {{{latex_text(words)}}};")
    return "\n".join([*lines, r"\end{tikzpicture}"])
