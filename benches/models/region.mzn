% Neither peer has a propagator for connectedness. Each true cell must be a finite distance
% from the first true cell.
predicate region(array[int, int] of var bool: on) =
  let {
    set of int: Row = index_set_1of2(on);
    set of int: Col = index_set_2of2(on);
    array[Row, Col] of var 0..length(on): far
  } in forall(r in Row, c in Col)(
    let {
      var bool: is_first = on[r, c] /\ not exists(a in Row, b in Col where a < r \/ (a = r /\ b < c))(on[a, b]);
      var int: nearest = min(a in Row, b in Col where abs(a - r) + abs(b - c) = 1)(far[a, b])
    } in (not on[r, c] <-> far[r, c] = length(on)) /\ (is_first <-> far[r, c] = 0)
      /\ (on[r, c] /\ not is_first -> far[r, c] = nearest + 1));
