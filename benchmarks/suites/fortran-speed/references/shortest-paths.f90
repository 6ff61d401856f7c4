! Dijkstra's search from each vertex, along short edges only. A search goes no further at a vertex whose distances are
! known, and takes its whole column instead. Well-connected vertices are solved first, as most paths pass through them.
module paths
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  private
  public :: shortest_paths
  ! The edges into vertex u are first(u) to first(u + 1) - 1.
  type :: graph
    integer, allocatable :: first(:), tail(:)
    real(real64), allocatable :: length(:)
  end type
contains
  subroutine shortest_paths(n, d)
    integer, intent(in) :: n
    real(real64), intent(inout) :: d(n, n)
    type(graph) :: short
    real(real64) :: limit, distance(n), inward(n), outward(n), merit(n), weight
    logical :: solved(n)
    integer :: turn, u, e
    ! A guess at the longest distance. It grows if a search does not reach every vertex.
    limit = (3 * log(real(n, real64)) + 3) / n + 0.008_real64
    call keep_short(n, d, limit, short)
    inward = 0
    outward = 0
    do u = 1, n
      do e = short%first(u), short%first(u + 1) - 1
        weight = (1 - short%length(e) / limit)**8
        inward(u) = inward(u) + weight
        outward(short%tail(e)) = outward(short%tail(e)) + weight
      end do
    end do
    merit = inward * outward
    solved = .false.
    do turn = 1, n
      u = maxloc(merit, 1)
      merit(u) = -1
      do
        call search(n, d, solved, short%first, short%tail, short%length, limit, u, distance)
        if (count(distance >= limit) == 0) exit
        limit = 1.25_real64 * limit
        call keep_short(n, d, limit, short, solved)
      end do
      d(:, u) = distance
      solved(u) = .true.
    end do
  end subroutine

  subroutine keep_short(n, d, limit, short, skip)
    integer, intent(in) :: n
    real(real64), intent(in) :: d(n, n), limit
    type(graph), intent(out) :: short
    logical, intent(in), optional :: skip(n)
    integer :: u, v, e, edges
    allocate (short%first(n + 1), short%tail(n * n + 1), short%length(n * n))
    edges = 0
    short%first(1) = 1
    do u = 1, n
      short%first(u + 1) = edges + 1
      if (present(skip)) then
        if (skip(u)) cycle
      end if
      do v = 1, n
        short%tail(edges + 1) = v
        edges = edges + merge(1, 0, d(v, u) < limit)
      end do
      short%first(u + 1) = edges + 1
      do e = short%first(u), edges
        short%length(e) = d(short%tail(e), u)
      end do
    end do
  end subroutine

  ! The distances to `goal`, or `limit` where that is less. The queue is a list for each narrow range of distances.
  subroutine search(n, d, solved, first, tail, length, limit, goal, distance)
    integer, value :: n, goal
    real(real64), value :: limit
    real(real64), intent(in) :: d(n, n), length(*)
    logical, intent(in) :: solved(n)
    integer, intent(in) :: first(n + 1), tail(*)
    real(real64), intent(out) :: distance(n)
    ! No edge is as short as a range is wide, so a vertex is final when its list is reached.
    real(real64), parameter :: ranges_per_unit = 1001
    real(real64) :: queued(n), here
    integer :: head(0:int(limit * ranges_per_unit) + 1), next(first(n + 1)), vertex(first(n + 1)), better(n + 1)
    integer :: range, later, item, items, found, u, v, e, k
    distance = limit
    distance(goal) = 0
    queued(goal) = 0
    head = 0
    head(0) = 1
    next(1) = 0
    vertex(1) = goal
    items = 1
    do range = 0, ubound(head, 1)
      item = head(range)
      do while (item /= 0)
        u = vertex(item)
        item = next(item)
        here = distance(u)
        if (queued(u) > here) cycle  ! done already, or covered by a solved vertex's column
        queued(u) = huge(here)
        if (solved(u)) then
          !GCC$ unroll 4
          do v = 1, n
            distance(v) = min(d(v, u) + here, distance(v))
          end do
          cycle
        end if
        found = 0
        do e = first(u), first(u + 1) - 1
          better(found + 1) = e
          found = found + merge(1, 0, here + length(e) < distance(tail(e)))
        end do
        do k = 1, found
          v = tail(better(k))
          distance(v) = here + length(better(k))
          queued(v) = distance(v)
          later = int(distance(v) * ranges_per_unit)
          items = items + 1
          vertex(items) = v
          next(items) = head(later)
          head(later) = items
        end do
      end do
    end do
  end subroutine
end module
