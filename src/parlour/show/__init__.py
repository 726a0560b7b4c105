"""How results are shown: one report for each, which the terminal, a notebook and the workbench render.

A new kind of result derives from `Displayed`, and gets two functions in its subject's module here:

    @report.register
    def _duel(duel: Duel, full: bool = False) -> Report:
        return [Facts("A duel", [("Value", value_text(duel.value, full))])]

    @as_json.register
    def _duel_json(duel: Duel) -> JsonObject:
        return {"value": value_json(duel.value), "status": duel.status}

A new subject also gets a line in `report.MODULES`. A picture is a function under `@drawers.register` in pictures/.
"""
