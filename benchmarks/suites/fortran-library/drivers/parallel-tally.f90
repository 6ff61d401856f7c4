! Counts the calls of a callback, and those among them that a team of four threads makes.
module driver_watch
  use omp_lib
  implicit none
  integer, private :: calls(32, 0:63) = 0  ! a column for each thread, so that they share no cache line
contains
  subroutine note_call()
    integer :: me
    me = modulo(omp_get_ancestor_thread_num(1), 64)
    !$omp atomic
    calls(1, me) = calls(1, me) + 1
    if (omp_get_team_size(1) /= 4) return
    !$omp atomic
    calls(2, me) = calls(2, me) + 1
  end subroutine

  subroutine print_calls()
    print *, sum(calls(1, :)), sum(calls(1, :)) < 100000 .or. 2 * sum(calls(2, :)) >= sum(calls(1, :))
    calls = 0
  end subroutine
end module

module driver_events
  use driver_watch
  implicit none
  integer :: bins, seed
contains
  subroutine event(i, bin, weight)
    integer, intent(in) :: i
    integer, intent(out) :: bin, weight
    bin = mod(mod(i * seed, 1009), bins + 3) - 1
    weight = mod(i * seed, 1000003) - 1000
    call note_call()
  end subroutine
end module

program driver
  use, intrinsic :: iso_fortran_env, only: int64
  use driver_events
  use tallies, only: tally
  implicit none
  integer :: n, round, counts(100)
  integer(int64) :: totals(100)

  counts = -7
  totals = -7
  do round = 1, 2
    read *, n, bins, seed
    call tally(n, event, counts(:bins), totals(:bins))
    print *, counts(:bins), totals(:bins)
    call print_calls()
  end do
end program
