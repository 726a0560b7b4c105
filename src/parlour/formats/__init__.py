"""Other tools' games: Gambit's files and payoff matrices come in, and files for Gambit and Storm go out."""
