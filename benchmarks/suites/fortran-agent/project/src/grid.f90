! The rectangular grid, the shape of the estuary on it, and its shoreline.
!
! Face (i, j, axis) lies between cell (i, j) and the next cell along that axis. The ring of cells
! around the grid is land. Cells neither dry out nor flood.
module grid
  use constants
  use settings
  implicit none
  private
  public :: mesh, shore_piece, new_mesh, connect_mesh, build_estuary, site_position, nearest_cell, travel_times

  integer, parameter, public :: dry_face = 0, inner_face = 1, wall_face = 2, sea_face = 3, river_face = 4
  integer, parameter, public :: di(2) = [1, 0], dj(2) = [0, 1]

  type shore_piece
    real(dp) :: first(2), last(2)
    integer :: kind
  end type shore_piece

  type mesh
    integer :: nx, ny, n_wet
    real(dp) :: spacing(2), area, coriolis
    real(dp), allocatable :: x(:), y(:)             ! centres of cells
    real(dp), allocatable :: bed(:, :)              ! height above mean sea level, so negative
    real(dp), allocatable :: sill(:, :, :)          ! the same on faces
    real(dp), allocatable :: manning(:, :)
    real(dp), allocatable :: offshore(:, :)         ! distance to land
    real(dp), allocatable :: river_share(:)         ! of the discharge, for each row
    logical, allocatable :: wet(:, :)
    integer, allocatable :: face(:, :, :)
    integer, allocatable :: wet_i(:), wet_j(:), number(:, :)
    type(shore_piece), allocatable :: shore(:)
  end type mesh

contains

  ! A grid that is all water. Set its bed and its land, then connect it.
  subroutine new_mesh(g, nx, ny, length, width)
    type(mesh), intent(out) :: g
    integer, intent(in) :: nx, ny
    real(dp), intent(in) :: length, width
    integer :: k

    g%nx = nx
    g%ny = ny
    g%spacing = [length/nx, width/ny]
    g%area = product(g%spacing)
    g%coriolis = 2.0_dp*earth_rotation*sin(latitude*degree)
    allocate (g%x(0:nx + 1), g%y(0:ny + 1))
    g%x(:) = [((k - 0.5_dp)*g%spacing(1), k = 0, nx + 1)]
    g%y(:) = [((k - 0.5_dp)*g%spacing(2), k = 0, ny + 1)]
    allocate (g%bed(0:nx + 1, 0:ny + 1), source=-1.0_dp)
    allocate (g%wet(0:nx + 1, 0:ny + 1), source=.false.)
    g%wet(1:nx, 1:ny) = .true.
  end subroutine new_mesh

  ! The middle of the channel and half its width, at a distance x from the mouth.
  subroutine channel(x, middle, half_width)
    real(dp), intent(in) :: x
    real(dp), intent(out) :: middle, half_width
    real(dp) :: swing

    swing = bend_size*km*x/(basin_length*km)
    middle = 0.5_dp*basin_width*km + swing*sin(2.0_dp*pi*x/(bend_length*km))
    half_width = 0.5_dp*km*(head_width + (mouth_width - head_width)*exp(-x/(funnel_length*km)))
  end subroutine channel

  function site_position(site) result(point)
    real(dp), intent(in) :: site(2)
    real(dp) :: point(2), middle, half_width

    point(1) = site(1)*basin_length*km
    call channel(point(1), middle, half_width)
    point(2) = middle + site(2)*half_width
  end function site_position

  ! The indices of the wet cell whose centre is closest to a point.
  function nearest_cell(g, point) result(cell)
    type(mesh), intent(in) :: g
    real(dp), intent(in) :: point(2)
    integer :: cell(2), n

    n = minloc((g%x(g%wet_i) - point(1))**2 + (g%y(g%wet_j) - point(2))**2, dim=1)
    cell = [g%wet_i(n), g%wet_j(n)]
  end function nearest_cell

  ! A funnel with a parabolic cross section, Gaussian shoals and round islands.
  subroutine build_estuary(g)
    type(mesh), intent(out) :: g
    real(dp) :: middle, half_width, across, deepest, depth, offset(2)
    integer :: i, j, k

    call new_mesh(g, cells_x, cells_y, basin_length*km, basin_width*km)
    do i = 1, g%nx
      call channel(g%x(i), middle, half_width)
      deepest = mouth_depth + (head_depth - mouth_depth)*g%x(i)/(basin_length*km)
      do j = 1, g%ny
        across = (g%y(j) - middle)/half_width
        g%wet(i, j) = abs(across) < 1.0_dp
        depth = bank_depth + (deepest - bank_depth)*max(1.0_dp - across**2, 0.0_dp)
        do k = 1, n_shoals
          offset = ([g%x(i), g%y(j)] - site_position(shoal(1:2, k)))/(shoal(3, k)*km)
          depth = depth*(1.0_dp - shoal(4, k)*exp(-sum(offset**2)))
        end do
        do k = 1, n_islands
          offset = [g%x(i), g%y(j)] - site_position(island(1:2, k))
          if (norm2(offset) < island(3, k)*km) g%wet(i, j) = .false.
        end do
        g%bed(i, j) = -depth
      end do
    end do
    call fill_ponds(g)
    call require(any(g%wet(g%nx, :)), 'the river does not reach the sea')
    call connect_mesh(g, open_ends=.true.)
  end subroutine build_estuary

  ! Water that the sea cannot reach becomes land.
  subroutine fill_ponds(g)
    type(mesh), intent(inout) :: g
    logical :: reached(0:g%nx + 1, 0:g%ny + 1), spreading
    integer :: i, j

    reached = .false.
    reached(1, :) = g%wet(1, :)
    spreading = .true.
    do while (spreading)
      spreading = .false.
      do j = 1, g%ny
        do i = 1, g%nx
          if (reached(i, j) .or. .not. g%wet(i, j)) cycle
          reached(i, j) = reached(i - 1, j) .or. reached(i + 1, j) .or. reached(i, j - 1) .or. reached(i, j + 1)
          spreading = spreading .or. reached(i, j)
        end do
      end do
    end do
    g%wet(:, :) = reached
  end subroutine fill_ponds

  ! Derives all else from the bed and the land. Without open ends the basin is closed.
  subroutine connect_mesh(g, open_ends)
    type(mesh), intent(inout) :: g
    logical, intent(in) :: open_ends
    integer :: i, j, n

    g%n_wet = count(g%wet)
    allocate (g%wet_i(g%n_wet), g%wet_j(g%n_wet))
    allocate (g%number(0:g%nx + 1, 0:g%ny + 1), source=0)
    n = 0
    do j = 1, g%ny
      do i = 1, g%nx
        if (.not. g%wet(i, j)) cycle
        n = n + 1
        g%wet_i(n) = i
        g%wet_j(n) = j
        g%number(i, j) = n
      end do
    end do
    call classify_faces(g, open_ends)
    call trace_shore(g)
    call set_roughness(g)

    ! The river enters in proportion to the conveyance of each cell at the head.
    g%river_share = merge((-g%bed(g%nx, 1:g%ny))**(5.0_dp/3.0_dp), 0.0_dp, g%wet(g%nx, 1:g%ny))
    g%river_share = g%river_share/sum(g%river_share)
  end subroutine connect_mesh

  subroutine classify_faces(g, open_ends)
    type(mesh), intent(inout) :: g
    logical, intent(in) :: open_ends
    integer :: i, j, axis, ip, jp

    allocate (g%face(0:g%nx, 0:g%ny, 2), source=dry_face)
    allocate (g%sill(0:g%nx, 0:g%ny, 2), source=0.0_dp)
    do axis = 1, 2
      do j = 0, g%ny
        do i = 0, g%nx
          ip = i + di(axis)
          jp = j + dj(axis)
          if (g%wet(i, j) .and. g%wet(ip, jp)) then
            g%face(i, j, axis) = inner_face
            g%sill(i, j, axis) = 0.5_dp*(g%bed(i, j) + g%bed(ip, jp))
          else if (g%wet(i, j) .or. g%wet(ip, jp)) then
            g%face(i, j, axis) = wall_face
            g%sill(i, j, axis) = merge(g%bed(i, j), g%bed(ip, jp), g%wet(i, j))
          end if
        end do
      end do
    end do
    if (open_ends) then
      where (g%face(0, :, 1) == wall_face) g%face(0, :, 1) = sea_face
      where (g%face(g%nx, :, 1) == wall_face) g%face(g%nx, :, 1) = river_face
    end if
  end subroutine classify_faces

  ! One piece of shore for each face that has water on one side only.
  subroutine trace_shore(g)
    type(mesh), intent(inout) :: g
    real(dp) :: corner(2), side(2)
    integer :: i, j, axis, n

    allocate (g%shore(count(g%face >= wall_face)))
    n = 0
    do axis = 1, 2
      side = [dj(axis), di(axis)]*g%spacing
      do j = 0, g%ny
        do i = 0, g%nx
          if (g%face(i, j, axis) < wall_face) cycle
          corner = [i, j]*g%spacing
          n = n + 1
          g%shore(n) = shore_piece(corner - side, corner, g%face(i, j, axis))
        end do
      end do
    end do
  end subroutine trace_shore

  ! Marsh and oyster reef make the bed rougher near land.
  subroutine set_roughness(g)
    type(mesh), intent(inout) :: g
    real(dp) :: from_first(2), side(2), along
    integer :: i, j, k, n

    allocate (g%offshore(g%nx, g%ny), source=huge(1.0_dp))
    allocate (g%manning(g%nx, g%ny), source=manning_bank)
    do n = 1, g%n_wet
      i = g%wet_i(n)
      j = g%wet_j(n)
      do k = 1, size(g%shore)
        if (g%shore(k)%kind /= wall_face) cycle
        from_first = [g%x(i), g%y(j)] - g%shore(k)%first
        side = g%shore(k)%last - g%shore(k)%first
        along = min(max(dot_product(from_first, side)/sum(side**2), 0.0_dp), 1.0_dp)
        g%offshore(i, j) = min(g%offshore(i, j), sqrt(sum((from_first - along*side)**2)))
      end do
      g%manning(i, j) = manning_channel + (manning_bank - manning_channel)*exp(-g%offshore(i, j)/(shore_scale*km))
    end do
  end subroutine set_roughness

  ! The least time in which a long wave reaches each wet cell from the mouth, by Dijkstra's method.
  ! It may pass to any of the eight cells around, but not across a corner of land.
  function travel_times(g) result(time)
    type(mesh), intent(in) :: g
    real(dp) :: time(g%n_wet), slowness(g%n_wet), length
    logical :: pending(g%n_wet)
    integer :: n, i, j, a, b, next

    slowness = 1.0_dp/sqrt(-gravity*pack(g%bed, g%wet))
    time = merge(0.5_dp*g%spacing(1)*slowness, huge(1.0_dp), g%wet_i == 1)
    pending = .true.
    do while (any(pending))
      n = minloc(time, dim=1, mask=pending)
      pending(n) = .false.
      i = g%wet_i(n)
      j = g%wet_j(n)
      do b = -1, 1
        do a = -1, 1
          next = g%number(i + a, j + b)
          if (next == 0 .or. .not. (g%wet(i + a, j) .and. g%wet(i, j + b))) cycle
          length = norm2([a, b]*g%spacing)
          time(next) = min(time(next), time(n) + 0.5_dp*length*(slowness(n) + slowness(next)))
        end do
      end do
    end do
  end function travel_times

end module grid
