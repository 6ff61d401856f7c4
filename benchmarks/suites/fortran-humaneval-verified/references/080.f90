program is_happy
  implicit none
  character(len=1000) :: s
  integer :: n, i
  logical :: ok

  read (*, '(a)') s
  n = len_trim(s)
  ok = n >= 3
  do i = 3, n
    if (index(s(i - 2:i - 1), s(i:i)) > 0 .or. s(i - 2:i - 2) == s(i - 1:i - 1)) ok = .false.
  end do
  print '(a)', trim(merge('true ', 'false', ok))
end program is_happy
