# SO-101 with its hand pointing down, and pegs on a 6 mm board on the table
#
# Lengths are millimetres, times seconds and angles degrees. X is forward from the base's axis,
# Y is left, and Z is up from the table. The links are those of the maker's model, and the angles
# come from the calibration that LeRobot has stored in the servos: see docs/so101.md.
# Values marked "measure" are estimates.
version: 1
example: true               # delete this line once the numbers are your own arm's

machine:
  driver: so101
  # port: COM3              # or /dev/ttyACM0, or pass --port
  # accuracy: 2             # how far off the tool may be; left out, one degree of backlash
  tolerance: 2              # if the servos say that the tip is further off, the game stops
  grip_torque_percent: 20
  # trim: {wrist: 0, roll: 0}   # if the parked hand doesn't hang straight down, and square
  kinematics:
    kind: serial
    height: 119             # measure: table to the shoulder's axis
    shoulder_offset: 30.4
    upper_arm: 116
    forearm: 135
    hand: 165.5             # wrist's axis to the fingertips
    pitch: -90              # straight down, which reaches only about 80 mm up; -75 goes higher
    joints:                 # elbow and wrist are bends from straight on, positive upwards
      base: {min: -80, max: 80, speed: 60, acceleration: 200}
      shoulder: {min: 0, max: 160, speed: 45, acceleration: 150}
      elbow: {min: -160, max: -10, speed: 45, acceleration: 150}
      wrist: {min: -95.5, max: 85, speed: 90, acceleration: 300}
  body:                     # how far each part reaches from its axis, in the maker's model
    base_radius: 75
    upper_arm_radius: 48
    forearm_radius: 35
  park: {base: 0, shoulder: 94, elbow: -93}    # the arm goes here by itself, hand down

gripper:
  kind: jaws
  approach: above
  closes_along: y           # along x, the base's turn would swing a disc between the fingertips
  fixed_jaw: {side: right, offset: 7.9}        # its face is this far from the roll's axis
  moving_jaw:
    hinge: {out: 28.1, up: 81}                 # from the fixed jaw's face, and from its fingertip
    length: 82.9            # hinge to fingertip, which swings 1.9 mm below the fixed one
    parallel_at: 15.8       # opened wider than this, its face slopes
    friction: 0.3           # bare plastic; about 0.8 with rubber on both jaws
  fingertip: {thickness: 13, width: 8, length: 20, step: 4}   # step: the face above is set back
  opening: {max: 56}
  squeeze: 6                # a jaw that stops half of this short of its goal holds a disc
  finger: {thickness: 20, width: 14, length: 58}   # length: fingertip up to the palm
  radius: 42                # measure: of the palm
  settle: 0.2

# The hand reaches the table, so there is no riser: z is the top of the board.
pegs:                       # measure: the foot of each peg, on an arc 195 mm from the base's axis
  A: {x: 177.4, y: 80.9, z: 6}
  B: {x: 195, y: 0, z: 6}
  C: {x: 177.4, y: -80.9, z: 6}

board:
  peg_height: 56            # short enough for the hand to lift a disc over it
  peg_diameter: 3           # an M3 bolt, with its tip filed to a point
  peg_taper: 1              # how much smaller its radius is at the tip

discs:                      # wide holes on thin pegs leave 7 mm for disc 1 to creep in a long game
  diameters: [22, 25, 28, 32, 36]   # the sloping jaw squeezes out much wider ones
  thickness: 12
  hole: 17
  chamfer: 1                # how much larger the hole's radius is at its lower mouth

clearance: 3
