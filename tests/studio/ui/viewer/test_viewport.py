import threading

from PySide6.QtCore import QPointF
from shiboken6 import isValid

from studio.ui.viewer.viewport import Viewport


def test_a_viewport_deleted_while_it_draws_and_picks_hears_no_more_and_frees_its_scene(page, until):
    until(lambda: page.robot.viewport.picture)
    shot, renderer = page.robot.viewport.picture.shot, page.services.renderer
    others = set(renderer._canvases)
    viewport = Viewport(page.services)
    viewport.setParent(page)
    viewport.show()
    viewport.show_pose(shot.model_xml, shot.qpos)
    until(lambda: viewport.picture and not viewport.busy)
    [canvas] = [canvas for view, canvas in renderer._canvases.items() if view not in others]

    gate, heard = threading.Event(), []
    renderer.thread.submit(gate.wait, 60)
    viewport.look(viewport.camera)
    viewport.pick(QPointF(1, 1), heard.append)
    assert viewport.busy
    viewport.deleteLater()
    until(lambda: not isValid(viewport))
    gate.set()

    until(lambda: canvas._context is None)
    page.robot.viewport.look(shot.camera)
    until(lambda: not page.robot.viewport.busy)
    assert set(renderer._canvases) == others and not heard
