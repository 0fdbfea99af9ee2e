import streamlit as st

st.write("Workbench")
