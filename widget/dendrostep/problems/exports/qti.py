"""QTI 1.2 as Canvas writes it: a quiz with a group for each question, which picks one version.

Canvas has no question with several numeric blanks, so each version asks for one thing. Its importer
takes every numeric answer for a right one, so the known mistakes go into the feedback instead.
"""

from collections.abc import Sequence
from hashlib import sha256
from io import BytesIO
from itertools import starmap
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZipFile

from dendrostep.html import tag
from dendrostep.problems.exports import online
from dendrostep.problems.exports.online import Attach, decimal_text, element, paragraphs, xml_file
from dendrostep.problems.kinds.base import Problem
from dendrostep.problems.kinds.blanks import ChoiceBlank, NumberBlank
from dendrostep.progress import advance

QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
MANIFEST = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
CANVAS = "http://canvas.instructure.com/xsd/cccv1p0"
CANVAS_SETTINGS = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
RESPONSE = "response1"


def qti_package(title: str, questions: Sequence[Sequence[Problem]]) -> bytes:
    # Canvas updates what it has imported under the same identifier, so each set has its own.
    first_paper = "".join(versions[0].statement for versions in questions)
    ident = f"ds{sha256(first_paper.encode()).hexdigest()[:24]}"
    pictures: dict[str, bytes] = {}

    def attach(png: bytes) -> str:
        path = f"{ident}_pictures/{len(pictures) + 1:05}.png"
        pictures[path] = png
        return f"$IMS-CC-FILEBASE$/{path}"

    groups = [_group(f"{ident}_q{at}", at, one, attach) for at, one in enumerate(questions, 1)]
    section = element("section", *groups, ident="root_section")
    quiz = element("assessment", _metadata(cc_maxattempts="1"), section, ident=ident, title=title)
    quiz_path, settings_path = f"{ident}/{ident}.xml", f"{ident}/assessment_meta.xml"
    resources = [
        _resource(ident, "imsqti_xmlv1p2", quiz_path),
        _resource(f"{ident}_settings", CANVAS_SETTINGS, settings_path),
    ]
    resources[0].append(element("dependency", identifierref=f"{ident}_settings"))
    resources += [_resource(f"{ident}_p{at}", "webcontent", p) for at, p in enumerate(pictures)]
    manifest = element(
        "manifest",
        element("metadata", element("schema", "IMS Content"), element("schemaversion", "1.1.3")),
        element("organizations"),
        element("resources", *resources),
        identifier=f"{ident}_manifest",
        xmlns=MANIFEST,
    )
    # A graded quiz with one attempt, which students cannot see until it is published.
    settings = {"title": title, "quiz_type": "assignment", "points_possible": str(len(questions))}
    settings |= {"allowed_attempts": "1", "available": "false"}
    meta = element("quiz", *starmap(element, settings.items()), identifier=ident, xmlns=CANVAS)
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as package:
        package.writestr("imsmanifest.xml", xml_file(manifest))
        package.writestr(quiz_path, xml_file(element("questestinterop", quiz, xmlns=QTI)))
        package.writestr(settings_path, xml_file(meta))
        for path, png in pictures.items():
            package.writestr(path, png)
    return file.getvalue()


def _resource(ident: str, kind: str, path: str) -> Element:
    return element("resource", element("file", href=path), identifier=ident, type=kind, href=path)


def _metadata(**fields: str) -> Element:
    entries = ((element("fieldlabel", key), element("fieldentry", fields[key])) for key in fields)
    return element("qtimetadata", *(element("qtimetadatafield", *entry) for entry in entries))


def _group(ident: str, at: int, versions: Sequence[Problem], attach: Attach) -> Element:
    points = element("selection_extension", element("points_per_item", "1"))
    pick = element("selection", element("selection_number", "1"), points)
    items = [
        _item(f"{ident}_v{version}", f"Question {at}, version {version:03}", problem, attach)
        for version, problem in enumerate(versions, 1)
    ]
    order = element("selection_ordering", pick)
    return element("section", order, *items, ident=ident, title=f"Question {at}")


def _item(ident: str, title: str, problem: Problem, attach: Attach) -> Element:
    advance()
    prompt, blank = problem.sole_blank()
    notes = paragraphs(prompt, online.NUMBER_NOTATION * isinstance(blank, NumberBlank))
    html = tag("div", online.statement_html(problem, attach), notes)
    feedback: dict[str, str] = {"general_fb": online.answer_feedback(problem)}
    conditions = [_condition(element("other"), feedback="general_fb")]
    if isinstance(blank, NumberBlank):
        kind, response = "numerical_question", _number_box()
        right = list(starmap(_within_margin, blank.right))
        if said := [f"If you got {value:.4g}: {why}" for value, _, why in blank.mistakes]:
            feedback["general_incorrect_fb"] = paragraphs(*said)
    else:
        kind, response = "multiple_choice_question", _options(blank)
        right = [_is_equal(str(blank.right + 1))]
        for at, (_, why) in enumerate(blank.options, 1):
            if why:
                feedback[f"{at}_fb"] = paragraphs(why)
                conditions.append(_condition(_is_equal(str(at)), feedback=f"{at}_fb"))
    conditions += map(_condition, right)
    if "general_incorrect_fb" in feedback:
        conditions.append(_condition(element("other"), feedback="general_incorrect_fb"))
    score = element("decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    item = element("item", ident=ident, title=title)
    item.append(element("itemmetadata", _metadata(question_type=kind, points_possible="1")))
    item.append(element("presentation", _material(html), response))
    item.append(element("resprocessing", element("outcomes", score), *conditions))
    for name, words in feedback.items():
        item.append(element("itemfeedback", element("flow_mat", _material(words)), ident=name))
    return item


def _material(words: str, kind: str = "text/html") -> Element:
    return element("material", element("mattext", words, texttype=kind))


def _number_box() -> Element:
    box = element("render_fib", element("response_label", ident="answer1"), fibtype="Decimal")
    return element("response_str", box, ident=RESPONSE, rcardinality="Single")


def _options(blank: ChoiceBlank) -> Element:
    labels = (
        element("response_label", _material(option, "text/plain"), ident=str(at))
        for at, (option, _) in enumerate(blank.options, 1)
    )
    choices = element("render_choice", *labels)
    return element("response_lid", choices, ident=RESPONSE, rcardinality="Single")


def _is_equal(answer: str) -> Element:
    return element("varequal", answer, respident=RESPONSE)


def _within_margin(value: float, margin: float) -> Element:
    lowest = element("vargte", decimal_text(value - 1.001 * margin), respident=RESPONSE)
    highest = element("varlte", decimal_text(value + 1.001 * margin), respident=RESPONSE)
    return element("or", _is_equal(decimal_text(value)), element("and", lowest, highest))


def _condition(test: Element, feedback: str = "") -> Element:
    """Show this feedback and go on, or with none, give full marks and stop."""
    if feedback:
        action = element("displayfeedback", feedbacktype="Response", linkrefid=feedback)
    else:
        action = element("setvar", "100", action="Set", varname="SCORE")
    go_on = "Yes" if feedback else "No"
    return element("respcondition", element("conditionvar", test), action, continue_=go_on)
