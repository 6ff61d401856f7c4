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

module driver_pairs
  use, intrinsic :: iso_fortran_env, only: real64
  use driver_watch
  implicit none
  real(real64) :: softening
contains
  subroutine pair(r2, u, g)
    real(real64), intent(in) :: r2
    real(real64), intent(out) :: u, g
    u = 1 / sqrt(r2 + softening)
    g = u**3
    call note_call()
  end subroutine
end module

program driver
  use driver_pairs
  use particles, only: forces
  implicit none
  real(real64) :: x(3, 1000), f(3, 1000), energy
  integer :: n, seed, round, i

  f = -7
  energy = -7
  do round = 1, 2
    read *, n, seed, softening
    do i = 1, n
      x(:, i) = mod(i * i * seed + i, [1009, 1013, 1019]) / 128.0_real64
    end do
    call forces(x(:, :n), pair, f(:, :n), energy)
    print *, energy, f(:, 1:n:n / 8 + 1), sum(abs(f(:, :n)))
    call print_calls()
  end do
end program
