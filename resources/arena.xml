<mujoco model="last-bot-standing">
  <compiler angle="radian"/>
  <option gravity="0 0 -9.81"/>
  <default/>
  <asset/>
  <worldbody>
    <body name="arena">
      <geom name="outside_floor" type="plane" size="0 0 1" condim="6" friction="0.005 0.005 0.0001" priority="0" solref="0.01 1.5" solimp="0.9 0.95 0.01"/>
      <geom name="sumo_ring" type="cylinder" size="7.5 1" pos="0 0 1" condim="6" friction="2 0.005 0.0001" priority="1" solref="0.005 1" solimp="0.95 0.99 0.005" margin="0.002"/>
    </body>
  </worldbody>
  <tendon/>
  <actuator/>
</mujoco>
