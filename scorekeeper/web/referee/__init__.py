"""The referee screen: is this legal, can I hit this, what can my hand do?"""
