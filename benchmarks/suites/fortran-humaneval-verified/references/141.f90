program file_name_check
  implicit none
  character(len=*), parameter :: lower = 'abcdefghijklmnopqrstuvwxyz'
  character(len=*), parameter :: upper = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'
  character(len=1000) :: s
  integer :: k
  logical :: ok

  read (*, '(a)') s
  k = index(s, '.')
  ok = any(s(k + 1:) == ['txt', 'exe', 'dll']) .and. k /= 0
  ok = ok .and. scan(s, lower // upper) == 1 .and. occurrences(s, '0123456789') <= 3
  print '(a)', trim(merge('Yes', 'No ', ok))

contains

  integer function occurrences(string, set)
    character(len=*), intent(in) :: string, set
    integer :: at

    occurrences = count([(index(set, string(at:at)) /= 0, at = 1, len_trim(string))])
  end function occurrences
end program file_name_check
