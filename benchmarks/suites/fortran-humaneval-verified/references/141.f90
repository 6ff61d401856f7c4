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

    occurrences = count(index(set, characters(string)) /= 0)
  end function occurrences

  function characters(string)
    character(len=*), intent(in) :: string
    character :: characters(len_trim(string))

    characters = transfer(string, 'a', size(characters))
  end function characters
end program file_name_check
