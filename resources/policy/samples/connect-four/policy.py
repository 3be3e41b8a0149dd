"""Looks five moves ahead, and likes cells that many lines of four pass through."""

ROWS, COLUMNS = 6, 7
DEPTH = 5
WIN = 1000
CENTRE_FIRST = (3, 2, 4, 1, 5, 0, 6)  # good moves first let the search skip more


def lines_of_four():
    for row in range(ROWS):
        for column in range(COLUMNS):
            for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
                if row + 3 * down < ROWS and 0 <= column + 3 * right < COLUMNS:
                    yield {(row + step * down, column + step * right) for step in range(4)}


LINES_THROUGH = {}
for line in lines_of_four():
    for cell in line:
        LINES_THROUGH.setdefault(cell, []).append(line)


def search(mine, theirs, free_row, depth, lead, floor, cap):
    """The best value and column for the player to move. Values outside floor..cap cannot matter."""
    moves = [(free_row[column], column) for column in CENTRE_FIRST if free_row[column] >= 0]
    if not moves:
        return 0, None
    best = moves[0][1]
    for cell in moves:
        column, lines = cell[1], LINES_THROUGH[cell]
        mine.add(cell)
        free_row[column] -= 1
        value = lead + len(lines)
        if any(line <= mine for line in lines):
            value = WIN + depth  # sooner is better
        elif depth > 1:
            value = -search(theirs, mine, free_row, depth - 1, -value, -cap, -floor)[0]
        free_row[column] += 1
        mine.remove(cell)
        if value > floor:
            floor, best = value, column
        if floor >= cap:
            break
    return floor, best


def make_policy(seat):
    def act(obs):
        board = obs["observation"]
        mine = {cell for cell in LINES_THROUGH if board[cell][0]}
        theirs = {cell for cell in LINES_THROUGH if board[cell][1]}
        free_row = [ROWS - 1 - int(board[:, column].sum()) for column in range(COLUMNS)]
        return search(mine, theirs, free_row, DEPTH, 0, -2 * WIN, 2 * WIN)[1]

    return act
