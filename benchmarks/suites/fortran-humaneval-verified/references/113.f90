program odd_count
  implicit none
  integer :: n, i, k
  character(len=200), allocatable :: strings(:)

  read (*, *) n
  allocate (strings(n))
  read (*, *) strings
  do i = 1, n
    k = occurrences(strings(i), '13579')
    print '(*(g0))', 'the[s]number[s]of[s]odd[s]elements[s]', k, 'n[s]the[s]str', k, 'ng[s]', k, &
        '[s]of[s]the[s]', k, 'nput.'
  end do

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
end program odd_count
