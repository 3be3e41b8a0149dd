from studio.ui.design.tool import Tool


class MeshTool(Tool):
    pass
