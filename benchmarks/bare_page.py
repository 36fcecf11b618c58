"""The yardstick for a click: a Streamlit page with one switch and one Altair chart."""

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st

x = np.arange(100)
points = pd.DataFrame({"x": x, "y": np.sin(x / 9) + st.toggle("Draw the gaps")})
st.altair_chart(alt.Chart(points).mark_point().encode(x="x", y="y"))
st.button("Share")
