"""The dashboard: streamlit run dashboard.py"""

from importlib import import_module
from pathlib import Path

import streamlit as st

PAGES = Path(__file__).parent / "pages"


def main() -> None:
    st.set_page_config("Leastwise", "📈", layout="wide")
    pages = [
        st.Page(PAGES / "data_entry.py", title="Data", icon=":material/table:", default=True),
        st.Page(PAGES / "comparison.py", title="Compare families", icon=":material/show_chart:"),
        st.Page(PAGES / "transform.py", title="Transform", icon=":material/straighten:"),
        st.Page(PAGES / "prediction.py", title="Predict", icon=":material/ads_click:"),
    ]
    page = st.navigation(pages, position="top")
    page.run()
    for following in pages[pages.index(page) + 1 :][:1]:
        st.page_link(following, label=f"Next: {following.title}", icon=":material/arrow_forward:")
    # The checks need this slow import. Made now, it costs nothing: the first page is already up.
    import_module("scipy.stats")


# Without st.App, a deep link to a fresh server would skip this file and run the page alone.
app = st.App(main)

if __name__ == "__main__":
    main()
