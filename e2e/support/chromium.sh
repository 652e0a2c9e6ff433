#!/bin/sh
# Starts the Chromium that CHROMIUM names, without some features that no page can see.
#
# For each new window, Chromium loads the address bar's popups as web pages, and starts a spare
# process. That is two thirds of the cost of a visitor. Chromium reads only one --disable-features
# argument and Playwright already gives one, so this script adds to it. Unknown names are ignored.
unused=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,WebUIReloadButton,InitialWebUI,PreloadTopChromeWebUI
unused=$unused,SpareRendererForSitePerProcess

for argument; do
    shift
    case $argument in
    --disable-features=*) argument=$argument,$unused ;;
    esac
    set -- "$@" "$argument"
done
exec "$CHROMIUM" "$@"
