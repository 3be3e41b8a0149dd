"""Maps what it sees, and takes the shortest way to the key, the door and then the goal."""

from collections import deque

UNSEEN, EMPTY, DOOR, KEY, GOAL = 0, 1, 4, 5, 8
LEFT, RIGHT, FORWARD, PICK_UP, TOGGLE = 0, 1, 2, 3, 5
HEADINGS = (1, 1j, -1, -1j)  # Cells are complex numbers, x + yi, so a right turn multiplies by i.


def remember(cells, image, here, heading):
    for x in range(7):
        for y in range(7):
            thing, _, state = image[x][y]
            if thing != UNSEEN:
                cell = here + heading * complex(6 - y, x - 3)
                cells[cell] = EMPTY if thing == DOOR and state == 0 else thing
    cells[here] = EMPTY


def first_move(cells, here, heading, wanted):
    """Of the shortest way to face a cell that holds `wanted`."""
    queue, seen = deque([(here, heading, None)]), {(here, heading)}
    while queue:
        cell, facing, first = queue.popleft()
        ahead = cells.get(cell + facing, UNSEEN)
        if ahead == wanted:
            return first
        moves = [(cell + facing, facing, FORWARD)] if ahead == EMPTY else []
        for place, way, move in [*moves, (cell, facing * -1j, LEFT), (cell, facing * 1j, RIGHT)]:
            if (place, way) not in seen:
                seen.add((place, way))
                queue.append((place, way, move if first is None else first))
    return None


def make_policy(seat):
    cells, here = {}, 0j

    def act(obs):
        nonlocal here
        image, heading = obs["image"].tolist(), HEADINGS[obs["direction"]]
        remember(cells, image, here, heading)
        if image[3][6][0] != KEY:
            wanted, use = KEY, PICK_UP
        elif DOOR in cells.values():
            wanted, use = DOOR, TOGGLE
        else:
            wanted, use = GOAL, FORWARD
        if cells[here + heading] == wanted:
            return use
        move = first_move(cells, here, heading, wanted if wanted in cells.values() else UNSEEN)
        if move == FORWARD:
            here += heading
        return move

    return act
