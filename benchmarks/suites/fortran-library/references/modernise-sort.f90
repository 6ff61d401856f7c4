module sorting
  implicit none
contains
  subroutine keysrt(n, key, itag, iflag, nswap)
    integer, intent(in) :: n, iflag
    integer, intent(inout) :: key(n), itag(n)
    integer, intent(out) :: nswap
    integer :: gap, i, j
    nswap = 0
    if (iflag == 0) return
    gap = n
    do while (gap > 1)
      gap = (gap + 1) / 3
      do j = 1, n - gap
        do i = j, 1, -gap
          if (sign(1, iflag) * (abs(key(i)) - abs(key(i + gap))) <= 0) exit
          key([i, i + gap]) = key([i + gap, i])
          if (abs(iflag) >= 2) itag([i, i + gap]) = itag([i + gap, i])
          nswap = nswap + 1
        end do
      end do
    end do
  end subroutine
end module
