"""Audits of results tables: does each printed bound follow from its printed inputs?"""
