"""Uses the page of a check in Chromium: check_page.py PROGRAM"""

import sys
import tempfile
from pathlib import Path

import meshio
import numpy as np
from cylinder import check, cylinder

sys.path.append(str(Path(__file__).parents[1] / "report"))
from browser import Browser, wait_until

RED_PIXELS = "scene.pixels.filter((pixel) => (pixel & 255) > 90 && (pixel & 0xff00) === 0).length"


def write(file, nodes, quads, major):
    file.parent.mkdir(exist_ok=True)
    meshio.write(
        file, meshio.Mesh(nodes, [("quad", quads)], cell_data={"major_true": [major], "minor_true": [0 * major]})
    )


def open_page(browser, folder):
    browser.open(folder / "out/check.html")
    assert browser.value("performance.getEntriesByType('resource').length") == 0


def turn_and_select(browser, folder):
    nodes, quads, _ = cylinder(40)
    centres = nodes[quads].mean(1)
    worst = [4 * 40 + 20, 35 * 40 + 10]
    peaks = [
        top * np.exp(-((centres - centres[cell]) ** 2).sum(1) / 60)
        for top, cell in zip((0.3, 0.2), worst, strict=True)
    ]
    for step in (1, 2, 3):
        write(folder / f"steps/<b>{step}.vtk", nodes, quads, (0.05 + sum(peaks)) * step / 3)
    result = check(folder / "steps", folder)
    assert [(spot["id"] - 1, spot["first_over"]) for spot in result["hot_spots"]] == [
        (worst[0], "<b>2.vtk"),
        (worst[1], "<b>3.vtk"),
    ]

    open_page(browser, folder)
    assert browser.value(RED_PIXELS) > 500
    assert "<b>2.vtk" in browser.text("#spots") and not browser.value("!!document.querySelector('#spots b')")
    picture = "scene.canvas.toDataURL()"
    before = browser.value(picture)
    browser.drag("#part canvas", (0.3, 0.5), (0.7, 0.55))
    wait_until(lambda: browser.value(picture) != before)

    browser.value("spotRows[1].click()")
    centre = browser.value("scene.pixels[scene.canvas.width * (scene.canvas.height + 1) / 2]")
    assert centre & 255 > 90 and centre & 0xFF00 == 0, hex(centre)
    shown = "[...document.querySelectorAll('.paths > g')].map((path) => path.getBoundingClientRect().height > 50)"
    assert browser.value(shown) == [False, True]
    for choice, words in ((1, "-0.050 or less"), (2, "up to 25 %")):
        before = browser.value(picture)
        browser.value(f"document.querySelectorAll('#part input')[{choice}].click()")
        assert words in browser.text("#part .keys") and browser.value(picture) != before


def reduce_a_large_part(browser, folder):
    nodes, quads, _ = cylinder(480)
    major = np.full(len(quads), 0.05)
    over = np.random.default_rng(2).choice(len(quads), 60, replace=False)
    major[over] = 0.25
    write(folder / "large.vtk", nodes, quads, major)
    check(folder / "large.vtk", folder)
    open_page(browser, folder)
    assert browser.value("data.view.reduced && scene.mesh.classes.length") in range(10_000, len(quads) // 2)
    places = browser.value(
        "[...scene.mesh.classes.keys()].filter((cell) => scene.mesh.classes[cell] === OVER).map((cell) => "
        "scene.node(scene.mesh.corners[4 * cell])"
        ".map((x, axis) => data.view.centre[axis] + x / 32767 * data.view.reach))"
    )
    distances = np.linalg.norm(nodes[quads[over]].mean(1)[:, None] - np.array(places), axis=2)
    assert distances.min(1).max() < 1 and distances.min(0).max() < 2


def list_points_without_positions(browser, folder):
    (folder / "part.csv").write_text("id,major (true),minor (true)\n</script><img>,0.3,0\nB,0.25,0\n")
    check(folder / "part.csv", folder)
    open_page(browser, folder)
    browser.value("spotRows[1].click()")
    assert "</script><img>" in browser.text("#spots") and browser.value("document.images.length") == 0


def main():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name, Browser(name) as browser:
        for test in (turn_and_select, reduce_a_large_part, list_points_without_positions):
            test(browser, Path(name))
            assert not browser.faults, browser.faults


if __name__ == "__main__":
    main()
