program check_if_last_char_is_a_letter
  implicit none
  character(len=*), parameter :: lower = 'abcdefghijklmnopqrstuvwxyz'
  character(len=*), parameter :: upper = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'
  character(len=1000) :: s
  integer :: n, k
  character(len=:), allocatable :: text

  read (*, '(a)', advance='no', size=n, iostat=k) s
  text = s(index(s(:n), ' ', back=.true.) + 1:n)
  print '(a)', trim(merge('true ', 'false', len(text) == 1 .and. verify(text, lower // upper) == 0))
end program check_if_last_char_is_a_letter
