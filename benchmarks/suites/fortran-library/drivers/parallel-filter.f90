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

module driver_predicates
  use driver_watch
  implicit none
  integer :: seed, below
contains
  logical function keep(i)
    integer, intent(in) :: i
    keep = mod(i * seed, 1009) < below
    call note_call()
  end function
end module

program driver
  use, intrinsic :: iso_fortran_env, only: int64
  use driver_predicates
  use filters, only: filter
  implicit none
  integer, allocatable :: chosen(:)
  integer :: n, round, i
  integer(int64) :: digest

  do round = 1, 2
    read *, n, seed, below
    call filter(n, keep, chosen)
    if (.not. allocated(chosen)) error stop 'chosen is not allocated'
    digest = 0
    do i = lbound(chosen, 1), ubound(chosen, 1)
      digest = digest + int(i, int64) * chosen(i)
    end do
    print *, size(chosen), digest, chosen(::size(chosen) / 8 + 1)
    call print_calls()
  end do
end program
