"""Opens an HTML report in Chromium, and prints what a reader sees and reaches by its links."""

import sys
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

options = webdriver.ChromeOptions()
for flag in ("--headless", "--no-sandbox", "--disable-dev-shm-usage", "--window-size=1280,900",
             "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"):
    options.add_argument(flag)


def find(selector, within=None):
    return (within or browser).find_elements(By.CSS_SELECTOR, selector)


with webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options) as browser:
    browser.get(Path(sys.argv[1]).resolve().as_uri())
    print("title:", browser.title)
    assert not find("script, link, img, iframe, [src]")
    assert browser.execute_script("""return [...document.links].every(
        link => document.getElementById(link.getAttribute('href').slice(1)))""")
    assert browser.execute_script("return document.body.scrollWidth <= innerWidth")
    for card in find(".finding"):
        print("finding:", find("h3", card)[0].text)
        print("marked:", [mark.text for mark in find("mark", card)])
        print("adds:", [added.text.strip() for added in find("ins", card)])

    find(".finding a[href^='#timeline']")[0].click()
    for row in find(":target tr")[1:]:
        cells = find("td", row)
        lane, = [cell for cell in cells[:3] if cell.text]
        is_shaded = cells[2].value_of_css_property("background-color") != "rgba(0, 0, 0, 0)"
        print("step:", lane.get_attribute("class").split()[0], lane.text, cells[3].text,
              "present" if is_shaded else "absent", "finding" if find(".remark", row) else "")

    find(".finding .place")[0].click()
    print("source:", find(":target")[0].text)
