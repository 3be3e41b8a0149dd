from studio.ui.design.tool import Tool


class TrialsTool(Tool):
    pass
