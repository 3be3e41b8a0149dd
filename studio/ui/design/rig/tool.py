from studio.ui.design.tool import Tool


class RigTool(Tool):
    pass
