! The neighbors of each atom in a periodic face-centered cubic crystal, through iso_c_binding.
! An array x(3, n) is a table of n rows as it stands. Indices that come back count from 0.

module zoctree
  use, intrinsic :: iso_c_binding
  implicit none

  integer(c_int32_t), parameter :: zoctree_distances = 2

  type, bind(c) :: zoctree_table
    type(c_ptr) :: values
    integer(c_size_t) :: rows, columns, value_size
  end type

  type, bind(c) :: zoctree_array
    type(c_ptr) :: data
    integer(c_size_t) :: rows, columns
    type(c_ptr) :: owner
  end type

  type, bind(c) :: zoctree_cutoff
    integer(c_int32_t) :: rule
    real(c_double) :: radius
    type(zoctree_table) :: rows, points
  end type

  type, bind(c) :: zoctree_neighbor_list
    type(zoctree_array) :: offsets, indices, distances, vectors, shifts
  end type

  interface
    type(zoctree_cutoff) function zoctree_radius(radius) bind(c)
      import
      real(c_double), value :: radius
    end function

    integer(c_int) function zoctree_point_tree_periodic(points, cell, tree) bind(c)
      import
      type(zoctree_table), value :: points, cell
      type(c_ptr), intent(out) :: tree
    end function

    integer(c_int) function zoctree_point_tree_neighbor_list(tree, cutoff, flags, list) bind(c)
      import
      type(c_ptr), value :: tree
      type(zoctree_cutoff), value :: cutoff
      integer(c_int32_t), value :: flags
      type(zoctree_neighbor_list), intent(out) :: list
    end function

    subroutine zoctree_neighbor_list_free(list) bind(c)
      import
      type(zoctree_neighbor_list), intent(inout) :: list
    end subroutine

    subroutine zoctree_point_tree_free(tree) bind(c)
      import
      type(c_ptr), value :: tree
    end subroutine

    type(c_ptr) function zoctree_message() bind(c)
      import
    end function

    subroutine puts(text) bind(c)
      import
      type(c_ptr), value :: text
    end subroutine
  end interface

contains

  ! The actual argument must be a target too, or the view may be of a copy.
  type(zoctree_table) function table(values)
    real(c_double), contiguous, target, intent(in) :: values(:, :)
    table = zoctree_table(c_loc(values), size(values, 2), size(values, 1), c_sizeof(0.0_c_double))
  end function

  subroutine check(status)
    integer(c_int), intent(in) :: status
    if (status == 0) return
    call puts(zoctree_message())
    error stop
  end subroutine

end module

program crystal
  use zoctree
  implicit none

  integer, parameter :: cells = 6, atoms = 4 * cells**3
  real(c_double), parameter :: basis(3, 4) = reshape([0, 0, 0, 1, 1, 0, 1, 0, 1, 0, 1, 1], [3, 4]) / 2d0
  real(c_double), target :: x(3, atoms), sides(3, 1)
  integer(c_int64_t), pointer :: offsets(:)
  integer(c_int32_t), pointer :: indices(:)
  real(c_double), pointer :: distances(:)
  type(zoctree_neighbor_list) :: list
  type(c_ptr) :: tree
  real(c_double) :: step(3)
  integer(c_int64_t) :: entry
  integer :: i, j, k, b

  x = reshape([((((basis(:, b) + [i, j, k], b = 1, 4), i = 1, cells), j = 1, cells), k = 1, cells)], shape(x))
  sides = cells
  call check(zoctree_point_tree_periodic(table(x), table(sides), tree))
  call check(zoctree_point_tree_neighbor_list(tree, zoctree_radius(0.8d0), zoctree_distances, list))
  call c_f_pointer(list%offsets%data, offsets, [list%offsets%rows])
  call c_f_pointer(list%indices%data, indices, [list%indices%rows])
  call c_f_pointer(list%distances%data, distances, [list%distances%rows])

  do i = 1, atoms
    if (offsets(i + 1) - offsets(i) /= 12) error stop "each atom should have 12 neighbors"
    do entry = offsets(i) + 1, offsets(i + 1)
      step = x(:, indices(entry) + 1) - x(:, i)
      step = step - cells * anint(step / cells)
      if (abs(norm2(step) - distances(entry)) > 1d-12) error stop "a distance is wrong"
    end do
  end do
  print "(i0, ' atoms, each with 12 neighbors at ', f6.4)", atoms, maxval(distances)

  call zoctree_neighbor_list_free(list)
  call zoctree_point_tree_free(tree)
end program
