"""Drawing with MuJoCo, on one thread that holds the application's OpenGL context, so that the window never waits."""

import ctypes
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import mujoco
import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QOffscreenSurface, QOpenGLContext, QSurfaceFormat

from engine.errors import ArenaError
from engine.util.arrays import Floats
from engine.util.native import library, offset_of
from studio.games.camera import FIELD_OF_VIEW, Camera
from studio.games.render_quality import Quality
from studio.games.ruler import RulerPoint, SnapPoints
from studio.games.scene import Emphasis, Scene
from studio.util.error_log import log_if_failed
from studio.util.process_setup import lower_priority

_NO_OPENGL = (
    "There is no picture because OpenGL is not available. Editing, checks and games still work.\n"
    "Install your graphics driver, or Mesa (libgl1-mesa-dri on Debian and Ubuntu)."
)
_EMPTY_SCENE = """<mujoco><visual><global offwidth="1" offheight="1"/>
<quality shadowsize="16" offsamples="0" numslices="4" numstacks="4" numquads="1"/></visual></mujoco>"""
_FONT = int(mujoco.mjtFontScale.mjFONTSCALE_50)
_LARGEST_SIDE = 4096  # pixels
_DARK_BACKDROP, _LIGHT_BACKDROP = (78, 88, 114), (199, 212, 235)


@dataclass(frozen=True, eq=False)
class Shot:
    """What to draw. `size` is in device pixels; `names` label red and blue, and are empty for a robot alone."""

    model_xml: str
    qpos: Floats
    names: tuple[str, ...]
    camera: Camera
    size: tuple[int, int]
    dark: bool
    quality: Quality
    emphasis: Emphasis = field(default_factory=Emphasis)


@dataclass(frozen=True, eq=False)
class Picture:
    """A drawn `Shot`."""

    shot: Shot
    image: QImage
    tops: list[Floats]  # a point above each robot, in the world
    seconds: float  # spent drawing, without building the scene


class Renderer:
    """Owns the OpenGL context. Create and close it on the UI thread, and draw, pick and locate on its `thread`."""

    def __init__(self) -> None:
        self._format = QSurfaceFormat()
        self._format.setRenderableType(QSurfaceFormat.RenderableType.OpenGL)
        self._format.setProfile(QSurfaceFormat.OpenGLContextProfile.CompatibilityProfile)
        self._surface = QOffscreenSurface()
        self._surface.setFormat(self._format)
        self._surface.create()
        self.thread = ThreadPoolExecutor(1, "renderer")
        self._gl: QOpenGLContext | None = None
        self._canvases: dict[object, _Canvas] = {}
        self._opened = self.thread.submit(self._open)

    def draw(self, view: object, shot: Shot) -> Picture:
        """Draws a picture. `view` is any key, under which the scene is kept until `release`."""
        if not self._opened.result():
            raise ArenaError(_NO_OPENGL)
        return self._canvases.setdefault(view, _Canvas()).draw(shot)

    def pick(self, view: object, origin: Floats, direction: Floats) -> int | None:
        """The robot's geom that a ray meets in the scene that `view` last drew."""
        return self._canvases[view].source.pick(origin, direction)

    def locate(
        self, view: object, camera: Camera, place: tuple[float, float], reach: float, ground: float
    ) -> RulerPoint | None:
        """`SnapPoints.locate`, in the scene that `view` last drew."""
        canvas = self._canvases[view]
        canvas.snap_points = canvas.snap_points or SnapPoints(canvas.source)
        return canvas.snap_points.locate(camera, place, reach, ground)

    def release(self, view: object) -> None:
        """Frees a view's scene, after the draws that were already asked for. Call it on the UI thread."""
        self.thread.submit(lambda: self._canvases.pop(view, _Canvas()).free()).add_done_callback(log_if_failed)

    def close(self) -> None:
        self.thread.submit(self._free).add_done_callback(log_if_failed)
        self.thread.shutdown()
        self._surface.destroy()

    def _open(self) -> bool:
        lower_priority()  # Software rendering starts a thread for each core from here.
        self._gl = QOpenGLContext()
        self._gl.setFormat(self._format)
        if not (self._gl.create() and self._gl.makeCurrent(self._surface)):
            return False
        try:  # Through the bindings, an OpenGL that is too old raises instead of ending the process.
            mujoco.MjrContext(mujoco.MjModel.from_xml_string(_EMPTY_SCENE), _FONT).free()
        except mujoco.FatalError:
            return False
        return True

    def _free(self) -> None:
        for canvas in self._canvases.values():
            canvas.free()
        if self._gl:
            self._gl.doneCurrent()
        self._gl = None


def _drawing_context(model: mujoco.MjModel) -> mujoco.MjrContext:
    """Makes a context through the C library, since the bindings would hold the GIL for 0.1 s."""
    context = mujoco.MjrContext()
    address = context.fogRGBA.ctypes.data - offset_of("mjrContext", "fogRGBA")
    library().mjr_makeContext(ctypes.c_void_p(model._address), ctypes.c_void_p(address), _FONT)
    return context


class _Canvas:
    source: Scene

    def __init__(self) -> None:
        self.snap_points: SnapPoints | None = None  # found when the ruler first needs them
        self._shown: tuple[str, bool] | None = None
        self._context: mujoco.MjrContext | None = None

    def free(self) -> None:
        if self._context:
            self._context.free()
            self._context = None

    def draw(self, shot: Shot) -> Picture:
        if (shot.model_xml, shot.dark) != self._shown:
            self._build(shot)
        started = time.perf_counter()
        tops = self.source.pose(shot.qpos, teams=bool(shot.names))
        self._arrange(shot)
        return Picture(shot, self._render(shot), tops, time.perf_counter() - started)

    def _build(self, shot: Shot) -> None:
        source = Scene(shot.model_xml, dark=shot.dark)
        if not self._context or source.assets != self.source.assets:
            self.free()
            self._context = _drawing_context(source.model)
        self.source, self._shown = source, (shot.model_xml, shot.dark)
        self.snap_points = None
        self._scene = mujoco.MjvScene(source.model, source.model.ngeom + source.model.nwrap * 2)

    def _arrange(self, shot: Shot) -> None:
        source, scene = self.source, self._scene
        camera, options = mujoco.MjvCamera(), mujoco.MjvOption()
        camera.lookat[:], camera.distance = shot.camera.target, shot.camera.eye_distance
        lens = source.model.vis.global_
        lens.orthographic = camera.orthographic = shot.camera.orthographic
        lens.fovy = shot.camera.height if shot.camera.orthographic else FIELD_OF_VIEW  # metres, or degrees
        camera.azimuth, camera.elevation = shot.camera.azimuth, shot.camera.elevation
        options.sitegroup[:] = 0
        source.aim_light(camera.lookat)
        mujoco.mjv_updateScene(source.model, source.data, options, None, camera, mujoco.mjtCatBit.mjCAT_ALL, scene)
        source.emphasise(scene, shot.emphasis)
        # Thin scenery would speckle itself with its own shadow.
        for index in range(source.scenery_geoms):
            scene.geoms[index].category = mujoco.mjtCatBit.mjCAT_DECOR
        scene.flags[mujoco.mjtRndFlag.mjRND_SHADOW] = shot.quality.shadows and not shot.camera.orthographic
        scene.flags[mujoco.mjtRndFlag.mjRND_REFLECTION] = False
        scene.flags[mujoco.mjtRndFlag.mjRND_SKYBOX] = not shot.camera.orthographic

    def _render(self, shot: Shot) -> QImage:
        context = self._context
        assert context
        scale = min(shot.quality.scale, _LARGEST_SIDE / max(shot.size))
        width, height = (max(1, round(side * scale)) for side in shot.size)
        if width > context.offWidth or height > context.offHeight:
            mujoco.mjr_resizeOffscreen(max(width, context.offWidth), max(height, context.offHeight), context)
        # The shadow map covers what the camera sees and no more, which keeps it sharp.
        context.shadowClip = min(max(0.8 * shot.camera.distance, 2.0), 12.0)
        area, pixels = mujoco.MjrRect(0, 0, width, height), np.empty((height, width, 3), np.uint8)
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, context)
        mujoco.mjr_render(area, self._scene, context)
        depths = np.empty((height, width), np.float32) if shot.camera.orthographic else None
        mujoco.mjr_readPixels(pixels, depths, area, context)
        if depths is not None:  # Seen level, a robot's dark parts would vanish against the night sky.
            pixels[depths == 1] = _DARK_BACKDROP if shot.dark else _LIGHT_BACKDROP
        upright = np.ascontiguousarray(pixels[::-1])
        image = QImage(upright.data, width, height, 3 * width, QImage.Format.Format_RGB888)
        image = image.convertToFormat(QImage.Format.Format_RGB32)
        return image.scaled(*shot.size, mode=Qt.TransformationMode.SmoothTransformation) if scale > 1 else image
