from studio.ui.design.tool import Tool


class BodyTool(Tool):
    pass
