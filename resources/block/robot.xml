<mujoco model="block">
  <worldbody>
    <body name="block" pos="0 0 0.125" description="The stationary opponent of qualification">
      <freejoint name="root"/>
      <geom name="block_geom" type="box" size="0.6 0.6 0.125" material="plastic" description="342 kg of plastic"/>
    </body>
  </worldbody>
</mujoco>
