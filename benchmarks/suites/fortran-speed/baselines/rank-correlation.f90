program rank_correlation
  use seeded
  implicit none
  integer, allocatable :: x(:, :)
  integer :: seed, n, m, levels, a, b, i, j, agreement, s
  read *, seed, n, m, levels
  allocate (x(n, m))
  call start(seed)
  call draw(x, n * m, levels)
  do a = 1, m - 1
    do b = a + 1, m
      s = 0
      do i = 1, n - 1
        do j = i + 1, n
          agreement = (x(j, a) - x(i, a)) * (x(j, b) - x(i, b))
          s = s + max(-1, min(1, agreement))
        end do
      end do
      print *, s
    end do
  end do
end program
