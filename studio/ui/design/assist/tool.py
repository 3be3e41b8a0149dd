from studio.ui.design.tool import Tool


class AssistTool(Tool):
    pass
