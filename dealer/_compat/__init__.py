"""Keeps the import paths and names of earlier releases working. The product uses none of them."""
