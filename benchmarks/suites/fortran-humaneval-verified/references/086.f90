program anti_shuffle
  implicit none
  character(len=1000) :: s
  integer :: i, j

  read (*, '(a)') s
  do i = 2, len_trim(s)
    do j = i, 2, -1
      if (s(j:j) == ' ' .or. s(j - 1:j - 1) <= s(j:j)) exit
      s(j - 1:j) = s(j:j) // s(j - 1:j - 1)
    end do
  end do
  print '(a)', trim(s)
end program anti_shuffle
