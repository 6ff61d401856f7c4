! A model-written example shipped with the project. It is no model's entry in a race.
program segmented_sieve
  use iso_fortran_env, only: int8, int64, real64
  implicit none
  integer(int64), parameter :: width = 32768
  integer(int64) :: bound, total, low
  integer(int64), allocatable :: base(:)
  integer(int8) :: alive(0:width - 1)

  read (*, *) bound
  base = primes_up_to(int(sqrt(real(bound, real64)), int64) + 1)
  total = 0
  do low = 2, bound, width
    call add_segment(low, min(low + width - 1, bound))
  end do
  print '(i0)', total

contains

  function primes_up_to(limit) result(primes)
    integer(int64), intent(in) :: limit
    integer(int64), allocatable :: primes(:)
    logical, allocatable :: prime(:)
    integer(int64) :: p

    allocate (prime(2:limit), source=.true.)
    do p = 2, limit
      if (prime(p)) prime(p * p:limit:p) = .false.
    end do
    primes = pack([(p, p=2, limit)], prime)
  end function primes_up_to

  subroutine add_segment(first, last)
    integer(int64), intent(in) :: first, last
    integer(int64) :: p, m
    integer :: i

    alive = 1
    do i = 1, size(base)
      p = base(i)
      if (p * p > last) exit
      do m = max(p * p, (first + p - 1) / p * p), last, p
        alive(m - first) = 0
      end do
    end do
    do m = first, last
      total = total + m * alive(m - first)
    end do
  end subroutine add_segment
end program segmented_sieve
