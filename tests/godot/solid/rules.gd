extends Node

const BOOST = 1.0

var drag = 0.0
